export { FORMATS, type Format, type InputChunk, type InputItem, type ReadChunk, type ReadOptions } from "./input.ts";
export { type Inspection, type InspectOptions, inspectInput } from "./inspect/inspect-input.ts";
export { itemJson, lineFor } from "./item-line.ts";
export { exactJson } from "./json/exact.ts";
export { jsonForm } from "./json/json-form.ts";
export { type BatchInput, type BatchOptions, BatchReader, type Problems, sourceOf } from "./read-batch.ts";
export { readItems } from "./read-items.ts";
export { readState } from "./state/read-state.ts";
export type { HashRecipe, StateChunk, StateOptions } from "./state/state.ts";
