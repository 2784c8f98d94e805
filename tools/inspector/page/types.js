// The shapes of the protocol's answers, as far as the page reads them.

/**
 * @typedef {Record<string, unknown>} Data
 * @typedef {{channel: string, root: string, state: ?string, previous: ?string, since_us: ?number, elapsed_us?: number,
 *   stack?: (?string)[], data?: Data, held?: boolean, timeout?: {go: string, remaining_us: number}}} Entry
 * @typedef {{instance: string, run: number, seq: number, time_us: number, config_revision: number,
 *   channels: Entry[]}} Snapshot
 * @typedef {{seq: number, run: number, time_us: number, channel: string, from: ?string, to: ?string,
 *   kind: string, via?: string, source?: string, frame?: number, batch?: number, replayed?: boolean, data?: Data,
 *   cause?: {channel: string, key: string, rule: string[]}}} Change
 * @typedef {{number: number, seq: number, run: number, time_us: number, channel: ?string, source: ?string,
 *   code: string, reason?: string, message: string, id?: number, count?: number, first_time_us?: number}} Refusal
 * @typedef {{id: number, seq: number, run: number, time_us: number, text: string, source: ?string}} Marker
 * @typedef {{run: number, label: ?string, first_seq: number, last_seq: number, started_us: number,
 *   last_us: number, pruned: boolean}} Run
 * @typedef {{name: string}} Instance
 * @typedef {{seq: number, states: (?string)[], since_us: number[]}} Sample
 * @typedef {{code: string, message?: string, snapshot?: Snapshot}} Outcome
 * @typedef {{channel: string, tags: string[]}} Condition
 * @typedef {{key: string, allow: string[], deny: string[], revert: boolean, terminal: boolean, error_code?: number,
 *   description: ?string, rule: string[], always_allow?: string[], closed?: boolean, default?: string, stack?: string,
 *   requires?: Condition[], excludes?: Condition[], sets?: string[][], timeout?: {after_us: number, go: string}}} Rule
 * @typedef {{from: ?string, open: boolean, terminal: boolean, allow: string[], deny: string[], states: string[],
 *   blocked?: {state: string, message: string}[]}} Allowed
 * @typedef {{file: string, line: number, column: number, severity: string, message: string, channel?: string,
 *   states?: string[]}} Diagnostic
 * @typedef {{type: string, asset: ?string, class_source: ?string, class: ?string}} Slot
 * @typedef {{slots: Slot[], assets: {name: string, slot: string}[], profiles: string[], levels: string[]}} Assets
 * @typedef {{name: string, level: ?string, owner: ?string, overrides: Record<string, string>}} World
 * @typedef {{class: string, name: string, reason?: string, capability?: string, client_only?: boolean}} Component
 * @typedef {{asset: ?string, type: ?string, origin: string, class_source: ?string, class: ?string,
 *   fields: ?Data, warnings: string[], ancestors?: string[], inject: Component[], skipped: Component[],
 *   missing_required: string[]}} Plan
 * @typedef {{nodes: {id: number, state: string, open: boolean, terminal: boolean, initial: boolean, notes: string[]}[],
 *   keys: {id: number, branch: string, notes: string[]}[],
 *   edges: {from: number, to: number, push: boolean, after_us?: number}[]}} GraphParts
 * @typedef {{name: string, bb?: string, pos?: string, width?: string, height?: string}} LaidOut
 * @typedef {{id?: string, pos: string, lp?: string}} Route
 * @typedef {{bb: string, objects?: LaidOut[], edges?: Route[]}} Layout
 * @typedef {{op: 'set' | 'back' | 'wait', channel: string, tag: ?string}} Step
 * @typedef {{kind: string, message: string, channel?: string, states: string[], rule: string[], reasons: string[],
 *   way: Step[]}} Finding
 */

/**
 * Each question's answer.
 * @typedef {{
 *   source: {read_only: boolean, recording: boolean, stand_in: boolean, reconnections: number, has_graphviz: boolean},
 *   status: Snapshot,
 *   history: {events: Change[], more: boolean},
 *   samples: {samples: Sample[]},
 *   runs: {runs: Run[]},
 *   markers: {markers: Marker[], more: boolean},
 *   refusals: {refusals: Refusal[], more: boolean},
 *   rules: {rules: Rule[], hold_while?: Condition[]},
 *   allowed: Allowed,
 *   graph: GraphParts,
 *   dot: Layout,
 *   construct: Plan,
 *   instances: {instances: Instance[], more: boolean, total: number},
 *   assets: Assets,
 *   worlds: {worlds: World[]},
 *   config: {revision: number, diagnostics: Diagnostic[]},
 *   findings: {findings: Diagnostic[]},
 *   proof: {combinations: number, findings: Finding[]},
 *   way: {found: boolean, steps: Step[], message?: string},
 *   can_back: Outcome,
 *   can_revert: Outcome,
 *   set: Outcome,
 *   revert: Outcome,
 *   back: Outcome,
 *   restore: Outcome,
 *   mark: Marker,
 * }} Answers
 */

export {};
