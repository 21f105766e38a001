// The client's own shapes. This file and wire.d.ts are for the type checker, and are not served.

/** An element as a view describes it. */
interface View {
  tag: string;
  props: Record<string, unknown>;
  children: (View | string)[];
}
type Child = View | string | number | false | null | undefined | Child[];

/** A placed ship that knows its length. */
interface Hull extends Wire.Placement {
  length: number;
}

/** A shot with its place in the game: who fired it, and in which move. */
interface Firing extends Wire.Shot {
  by: number;
  move: number;
  auto: boolean;
}

/** A game as this client knows it: a snapshot, kept up to date, with all shots in one list. */
interface Picture extends Omit<Wire.Snapshot, "shots" | "moves"> {
  firings: Firing[];
}

/** What everyone knows of one seat's waters. */
interface Chart {
  marks: Map<Wire.Square, Wire.Shot["result"]>;
  wrecks: Hull[];
  ruledOut: Set<Wire.Square>;
}

/** The ship that is selected in the fleet editor. */
interface Hand {
  index: number;
  /** Which of its squares it is held by. */
  grip: number;
  /** Where it hovers while it is being moved, legal or not. */
  lifted: Hull | null;
}

interface Choices {
  ruleset: string;
  level: Wire.Level;
  opponent: "human" | "bot" | "anyone";
  clock: number;
  listed: boolean;
}

/** What belongs to the address on screen, and is forgotten on leaving it. */
interface Visit {
  code: string | null;
  since: number;
  /** Why there is no game to show. */
  missing: string;
  /** The square in each grid that has the keyboard. */
  cursors: Record<string, Wire.Square>;
  hand: Hand | null;
  hint: string;
  /** The viewer chose Watch on an invite. */
  watching: boolean;
  /** The player is placing ships for a rematch. */
  arranging: boolean;
  copied: boolean;
  picks: Wire.Square[];
  /** A move that the server has not answered yet. */
  aimed: Wire.Fire | null;
  /** The move that arrived last while on screen, and is animated. */
  fresh: number;
  said: (Wire.Said | null)[];
  endedAt: number;
  /** How many shots the replay shows; null for all. */
  step: number | null;
  reviewing: boolean;
  review: Wire.Review | null;
}

interface Verdict {
  fair: boolean;
  text: string;
}

interface State {
  link: "opening" | "open" | "lost" | "refused";
  me: Wire.Player | null;
  /** The name field's text while it differs from the player's name. */
  typedName: string | null;
  nameFault: string;
  ruleSets: Wire.Rules[];
  choices: Choices;
  /** The next game's fleet, for each rule set. */
  fleets: Record<string, Hull[]>;
  seek: { command: Wire.Seek; since: number } | null;
  /** A request for a game is on its way. */
  starting: boolean;
  games: Map<string, Picture>;
  invites: Map<string, Wire.Invited>;
  /** The invites that this page made, with their fleets. */
  hosted: Map<string, Hull[]>;
  live: Wire.GameSummary[] | null;
  past: Wire.GameSummary[] | null;
  /** How many rows of each list are wanted. */
  rows: { live: number; past: number };
  visit: Visit;
  keepWatching: boolean;
  muted: boolean;
  dialog: "resign" | "second guest" | null;
  notice: string;
}

/** How a board draws one square. */
interface Look {
  /** What follows the square in its accessible name. */
  words: (string | false | undefined)[];
  classes: (string | false | undefined)[];
  text?: string;
  heat?: number;
  disabled?: boolean;
}
