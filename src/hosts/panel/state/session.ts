import type { ScopeKeys } from "../../../index.ts";
import type { PanelEngine, PanelScope } from "../engine.ts";
import { Changes } from "./changes.ts";
import { Importing } from "./importing.ts";

/** What the views of one scope share. Another engine or scope gets a new one, and new views. */
export class Session {
  readonly engine: PanelEngine;
  readonly keys: ScopeKeys;
  /** The host named the scope, so nothing of any other may be shown or handed out. */
  readonly isConfined: boolean;
  readonly changes: Changes;
  readonly importing = new Importing(this);

  constructor(engine: PanelEngine, keys: ScopeKeys, isConfined: boolean) {
    this.engine = engine;
    this.keys = { ...keys };
    this.isConfined = isConfined;
    this.changes = new Changes(engine, keys);
  }

  /** Made at each use, so that keys which the engine refuses show as a view's error. */
  get scope(): PanelScope {
    return this.engine.scope(this.keys);
  }
}
