// Generated from battleship_shared.protocol by scripts/browser-types. Do not edit.
declare namespace Wire {
  type Cancel = {
    type: "cancel";
    seek_id?: string | null;
    ref?: string | null;
  };
  type Cancelled = {
    type: "cancelled";
    seek_id?: string | null;
    ref?: string | null;
  };
  type Claim = {
    type: "claim";
    game: string;
    win?: boolean;
    ref?: string | null;
  };
  type Command = Hello | Rename | Seek | Cancel | Invite | Join | Computer | Fire | Resign | Withdraw | Claim | Rematch | Watch | Unwatch | Say | History | Ping;
  type Computer = {
    type: "computer";
    level: Level;
    ruleset?: string;
    fleet?: Array<Placement> | null;
    request_id?: string | null;
    ref?: string | null;
  };
  type Direction = "horizontal" | "vertical";
  type Ended = {
    type: "ended";
    game: string;
    seq: number;
    outcome: Outcome;
  };
  type Error = {
    type: "error";
    code: string;
    message: string;
    game: string | null;
    ref?: string | null;
  };
  type Fire = {
    type: "fire";
    game: string;
    squares: Array<Square>;
    seq?: number | null;
    ref?: string | null;
  };
  type Fired = {
    type: "fired";
    game: string;
    seq: number;
    by: number;
    shots: Array<Shot>;
    turn: number | null;
    shots_due: number;
    deadline: number | null;
    auto: boolean;
  };
  type GameSummary = {
    game: string;
    ruleset: string;
    players: Array<Player>;
    started: number;
    shots: Array<number>;
    afloat: Array<number>;
    online: Array<boolean>;
    watchers: number;
    ended: number | null;
    winner: number | null;
    reason: Reason | null;
  };
  type Hello = {
    type: "hello";
    version: number;
    name?: string | null;
    token?: string | null;
    bot?: boolean;
    ref?: string | null;
  };
  type History = {
    type: "history";
    cursor?: string | null;
    ref?: string | null;
  };
  type Invite = {
    type: "invite";
    ruleset?: string;
    fleet?: Array<Placement> | null;
    turn_seconds?: number | null;
    listed?: boolean;
    request_id?: string | null;
    ref?: string | null;
  };
  type Invited = {
    type: "invited";
    game: string;
    host: Player;
    rules: Rules;
    turn_seconds: number | null;
    link: string | null;
    ref?: string | null;
  };
  type Join = {
    type: "join";
    game: string;
    fleet?: Array<Placement> | null;
    ref?: string | null;
  };
  type Level = "easy" | "expert" | "hard" | "medium";
  type LiveGames = {
    games: Array<GameSummary>;
    next: string | null;
  };
  type Lobby = {
    online: number;
    waiting: { [key: string]: number };
  };
  type Message = Welcome | Renamed | Seeking | Cancelled | Invited | Snapshot | Fired | Ended | RematchOffered | RematchWithdrawn | NextGame | Presence | Said | PastGames | Unwatched | Withdrawn | Pong | Error;
  type Move = {
    by: number;
    count: number;
    auto: boolean;
  };
  type NextGame = {
    type: "next_game";
    game: string;
    next: string;
  };
  type Outcome = {
    winner: number | null;
    reason: Reason;
    fleets: Array<Array<Placement>>;
    salts: Array<string>;
  };
  type PastGames = {
    type: "past_games";
    games: Array<GameSummary>;
    next: string | null;
    ref?: string | null;
  };
  type Phrase = "Good game" | "Good luck" | "Hello" | "Nice shot" | "Oops" | "Thanks";
  type Ping = {
    type: "ping";
    ref?: string | null;
  };
  type Placement = {
    ship: string;
    origin: Square;
    direction: Direction;
  };
  type Player = {
    id: string;
    name: string;
    bot: boolean;
  };
  type PlayerReview = {
    shots: number;
    hits: number;
    expected_hits: number;
    accuracy: number | null;
    luck: number;
  };
  type Pong = {
    type: "pong";
    now: number;
    ref?: string | null;
  };
  type Presence = {
    type: "presence";
    game: string;
    online: Array<boolean>;
    watchers: number;
    claim_at?: Array<number | null>;
  };
  type Reason = "abandoned" | "aborted" | "left" | "resigned" | "sunk" | "timeout";
  type Record = {
    format: number;
    game: string;
    rules: Rules;
    players: Array<Player>;
    commitments: Array<string>;
    turn_seconds: number | null;
    started: number;
    ended: number;
    turns: Array<Turn>;
    outcome: Outcome;
    rematch_of: string | null;
  };
  type Rematch = {
    type: "rematch";
    game: string;
    fleet?: Array<Placement> | null;
    ref?: string | null;
  };
  type RematchOffered = {
    type: "rematch_offered";
    game: string;
    by: number;
  };
  type RematchWithdrawn = {
    type: "rematch_withdrawn";
    game: string;
    by: number;
  };
  type Rename = {
    type: "rename";
    name: string;
    ref?: string | null;
  };
  type Renamed = {
    type: "renamed";
    player: Player;
    ref?: string | null;
  };
  type Resign = {
    type: "resign";
    game: string;
    ref?: string | null;
  };
  type Result = "hit" | "miss" | "sunk";
  type Review = {
    game: string;
    turns: Array<TurnReview>;
    players: Array<PlayerReview>;
  };
  type RuleSets = {
    rules: Array<Rules>;
  };
  type Rules = {
    name: string;
    ships: Array<ShipKind>;
    touching: boolean;
    shoot_again: boolean;
    salvo: boolean;
  };
  type Said = {
    type: "said";
    game: string;
    by: number;
    phrase: Phrase;
  };
  type Say = {
    type: "say";
    game: string;
    phrase: Phrase;
    ref?: string | null;
  };
  type Seek = {
    type: "seek";
    ruleset?: string;
    fleet?: Array<Placement> | null;
    opponent?: "anyone" | "bot" | "human" | null;
    pool?: string | null;
    seek_id?: string | null;
    ref?: string | null;
  };
  type Seeking = {
    type: "seeking";
    seek_id: string;
    ref?: string | null;
  };
  type ShipKind = {
    ship: string;
    length: number;
  };
  type Shot = {
    square: Square;
    result: Result;
    ship?: string | null;
    squares?: Array<Square>;
  };
  type ShotReview = {
    square: Square;
    result: Result;
    probability: number;
    best: Square;
    best_probability: number;
    accuracy: number | null;
    luck: number;
  };
  type Snapshot = {
    type: "snapshot";
    game: string;
    seq: number;
    rules: Rules;
    players: Array<Player>;
    seat: number | null;
    fleet: Array<Placement> | null;
    shots: Array<Array<Shot>>;
    turn: number | null;
    shots_due: number;
    deadline: number | null;
    outcome: Outcome | null;
    rematch_of: string | null;
    moves: Array<Move>;
    turn_seconds: number | null;
    commitments: Array<string>;
    online: Array<boolean>;
    watchers: number;
    rematch_asked: Array<boolean>;
    next_game: string | null;
    seek_id?: string | null;
    claim_at?: Array<number | null>;
    ref?: string | null;
  };
  type Square = "A1" | "A10" | "A2" | "A3" | "A4" | "A5" | "A6" | "A7" | "A8" | "A9" | "B1" | "B10" | "B2" | "B3" | "B4" | "B5" | "B6" | "B7" | "B8" | "B9" | "C1" | "C10" | "C2" | "C3" | "C4" | "C5" | "C6" | "C7" | "C8" | "C9" | "D1" | "D10" | "D2" | "D3" | "D4" | "D5" | "D6" | "D7" | "D8" | "D9" | "E1" | "E10" | "E2" | "E3" | "E4" | "E5" | "E6" | "E7" | "E8" | "E9" | "F1" | "F10" | "F2" | "F3" | "F4" | "F5" | "F6" | "F7" | "F8" | "F9" | "G1" | "G10" | "G2" | "G3" | "G4" | "G5" | "G6" | "G7" | "G8" | "G9" | "H1" | "H10" | "H2" | "H3" | "H4" | "H5" | "H6" | "H7" | "H8" | "H9" | "I1" | "I10" | "I2" | "I3" | "I4" | "I5" | "I6" | "I7" | "I8" | "I9" | "J1" | "J10" | "J2" | "J3" | "J4" | "J5" | "J6" | "J7" | "J8" | "J9";
  type Turn = {
    by: number;
    shots: Array<Shot>;
    auto: boolean;
  };
  type TurnReview = {
    by: number;
    auto: boolean;
    heatmap: Array<number>;
    shots: Array<ShotReview>;
  };
  type Unwatch = {
    type: "unwatch";
    game: string;
    ref?: string | null;
  };
  type Unwatched = {
    type: "unwatched";
    game: string;
    ref?: string | null;
  };
  type Watch = {
    type: "watch";
    game: string;
    ref?: string | null;
  };
  type Welcome = {
    type: "welcome";
    player: Player;
    token: string;
    games: Array<string>;
    now: number;
    features?: Array<string>;
    ref?: string | null;
  };
  type Withdraw = {
    type: "withdraw";
    game: string;
    ref?: string | null;
  };
  type Withdrawn = {
    type: "withdrawn";
    game: string;
    ref?: string | null;
  };
}
