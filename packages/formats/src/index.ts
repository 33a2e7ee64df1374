export { type IdentifiedChunk, identifyChunk, requiredRoles } from "./identify-chunk.ts";
export { FORMATS, type Format, type InputChunk, type InputItem, type ReadChunk, type ReadOptions } from "./input.ts";
export { type Inspection, type InspectOptions, inspectInput } from "./inspect/inspect-input.ts";
export { itemJson } from "./item-json.ts";
export { exactJson } from "./json/exact.ts";
export { readItems } from "./read-items.ts";
export { checkRequired } from "./roles.ts";
export { readState } from "./state/read-state.ts";
export type { HashRecipe, StateChunk, StateOptions } from "./state/state.ts";
