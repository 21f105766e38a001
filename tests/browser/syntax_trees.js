// Reads a JSON list of scripts, and prints each one's syntax tree: a line for a node, without comments or layout.

import { readFileSync } from "node:fs";
import { SyntaxKind } from "typescript/ast";
import { API } from "typescript/sync";

function lines(node, depth = 0) {
  const children = [];
  node.forEachChild((child) => void children.push(...lines(child, depth + 1)));
  // An operator before or after its operand, and `let` or `const`, are no nodes. Empty brackets may hold comments.
  const text = node.getText();
  const own = children.length ? [node.operator, node.flags & 7] : text.replace(/^([[({])[^]*([\])}])$/, "$1$2");
  return [`${depth} ${SyntaxKind[node.kind]} ${own}`, ...children];
}

const api = new API({ cwd: process.cwd() });
const scripts = JSON.parse(readFileSync(0, "utf8"));
// Read as TypeScript, since in JavaScript the types in comments become nodes.
console.log(JSON.stringify(scripts.map((script, n) => lines(api.createSourceFile(`/${n}.ts`, script).sourceFile))));
api.close();
