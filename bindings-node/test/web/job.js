import { countTokens, init, loadVocabulary, Snapshot } from "axsnap/wasm";

function codeOf(action) {
  try {
    return action();
  } catch (error) {
    return error.code;
  }
}

/** What a user would do, with what goes wrong on the way. */
export async function job() {
  const capture = await (await fetch(new URL("./shop.json", import.meta.url))).arrayBuffer();
  const beforeInit = codeOf(() => Snapshot.parse(capture));
  const badEngine = await init(new Uint8Array(8)).catch((error) => error.code);
  await Promise.all([init(), init()]);

  const badInput = codeOf(() => Snapshot.parse("{"));
  const view = Snapshot.parse(capture).render();
  const beforeVocabulary = codeOf(() => view.tokens);
  const badVocabulary = await loadVocabulary("o200k", capture).catch((error) => error.code);
  await loadVocabulary();
  return {
    beforeInit,
    badEngine,
    badInput,
    beforeVocabulary,
    badVocabulary,
    otherVocabulary: codeOf(() => countTokens("text", "cl100k")),
    text: view.text,
    tokens: view.tokens,
  };
}
