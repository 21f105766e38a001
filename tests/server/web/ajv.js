// Reads {schema, definitions, frames}. Compiles the schema and those definitions with Ajv's default options,
// and prints whether each frame is valid against the whole, as a command and as a message.
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

const { schema, definitions, frames } = JSON.parse(readFileSync(0, "utf8"));
const ajv = new Ajv().addSchema(schema, "protocol");
for (const name of definitions) ajv.getSchema(`protocol#/$defs/${name}`);
const parts = ["protocol", "protocol#/$defs/AnyCommand", "protocol#/$defs/AnyMessage"];
console.log(JSON.stringify(frames.map((frame) => parts.map((part) => ajv.validate(part, frame)))));
