// The shapes of the protocol's answers, as far as the page reads them.

/**
 * @typedef {{channel: string, root: string, state: ?string, previous: ?string, since_us: ?number}} Entry
 * @typedef {{instance: string, run: number, seq: number, time_us: number, config_revision: number,
 *   config_error?: string, channels: Entry[]}} Snapshot
 * @typedef {{seq: number, run: number, time_us: number, channel: string, from: ?string, to: ?string,
 *   kind: string, source?: string, frame?: number, batch?: number, replayed?: boolean}} Change
 * @typedef {{number: number, seq: number, run: number, time_us: number, channel: ?string, from: ?string,
 *   to: ?string, source: ?string, code: string, reason?: string, message: string, id?: number,
 *   count?: number}} Refusal
 * @typedef {{id: number, seq: number, run: number, time_us: number, text: string, source: ?string}} Marker
 * @typedef {{run: number, label: ?string, first_seq: number, last_seq: number, started_us: number,
 *   last_us: number}} Run
 * @typedef {{name: string, seq: number, first_seq: number}} Instance
 * @typedef {{seq: number, states: (?string)[], since_us: number[]}} Sample
 * @typedef {{key: string, allow: string[], deny: string[], revert: boolean, terminal: boolean,
 *   error_code?: number, description: ?string, rule: string[]}} Rule
 * @typedef {{open: boolean, terminal: boolean, allow: string[], deny: string[], revert: boolean,
 *   states: string[]}} Allowed
 * @typedef {{file: string, line: number, column: number, severity: string, message: string}} Diagnostic
 * @typedef {{type: string, asset: ?string, class_source: ?string, class: ?string}} Slot
 * @typedef {{slots: Slot[], assets: {name: string, slot: string}[], profiles: string[]}} Assets
 * @typedef {{name: string, level: ?string, owner: ?string, overrides: Record<string, string>}} World
 * @typedef {{class: string, name: string, reason?: string}} Component
 * @typedef {{asset: ?string, type: ?string, origin: string, class_source: ?string, class: ?string,
 *   fields: ?Record<string, unknown>, warnings: string[], inject: Component[], skipped: Component[],
 *   missing_required: string[]}} Plan
 * @typedef {{name: string, label?: string, bb?: string, lp?: string, pos?: string, width?: string,
 *   height?: string, style?: string, peripheries?: string}} LaidOut
 * @typedef {{tail: number, pos: string, label?: string, lp?: string, style?: string}} Route
 * @typedef {{bb: string, objects?: LaidOut[], edges?: Route[]}} Layout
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
 *   refusals: {refusals: Refusal[], total: number},
 *   rules: {rules: Rule[], strict: boolean},
 *   allowed: Allowed,
 *   graph: {text: string, nodes: {id: number, state: string}[]},
 *   dot: Layout,
 *   construct: Plan,
 *   instances: {instances: Instance[]},
 *   assets: Assets,
 *   worlds: {worlds: World[]},
 *   config: {revision: number, diagnostics: Diagnostic[], warnings?: Diagnostic[]},
 *   set: null,
 *   revert: null,
 * }} Answers
 */

export {};
