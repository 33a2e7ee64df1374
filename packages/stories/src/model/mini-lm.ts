import { readModelFile } from "./model-files.ts";

/** A title with its lead is shorter; the cap bounds the cost of one that is not. */
const MAX_TOKENS = 128;

type EmbedOne = (text: string) => Promise<Float32Array>;

let loading: Promise<EmbedOne> | undefined;

/** The bundled model, loaded on first use and shared by the process. */
export async function miniLm(texts: string[]): Promise<Float32Array[]> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  const embedOne = await loading;
  const vectors: Float32Array[] = [];
  // One at a time: in a quantised model, a batch's other texts shift the vector.
  for (const text of texts) vectors.push(await embedOne(text));
  return vectors;
}

async function load(): Promise<EmbedOne> {
  const [{ env, InferenceSession, Tensor }, { Tokenizer }, weights, vocabulary, settings] = await Promise.all([
    import("onnxruntime-web"),
    import("@huggingface/tokenizers"),
    readModelFile("onnx/model_quantized.onnx"),
    readModelFile("tokenizer.json"),
    readModelFile("tokenizer_config.json"),
  ]);
  // Worker threads would keep the process alive.
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(weights, { logSeverityLevel: 3 });
  const tokenizer = new Tokenizer(JSON.parse(vocabulary.toString()), JSON.parse(settings.toString()));
  const row = (values: number[]) => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);

  return async (text) => {
    const ids: number[] = tokenizer.encode(text).ids;
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const output = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const states = output.last_hidden_state?.data as Float32Array;
    // Mean pooling, less the division: only the direction is used.
    const sum = new Float32Array(states.length / ids.length);
    states.forEach((value, at) => {
      sum[at % sum.length] = (sum[at % sum.length] ?? 0) + value;
    });
    return sum;
  };
}
