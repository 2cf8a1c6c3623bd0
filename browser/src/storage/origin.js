// Runs in a blank page of one origin, and carries its storage in and out.
globalThis.axsnapStorage = (() => {
  const CONSTANTS = { null: null, NaN: NaN, Infinity: Infinity, "-Infinity": -Infinity, "-0": -0 };
  const ARRAYS = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };

  const buffer = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer;

  // Playwright tags what JSON cannot hold. `seen` has the containers in order, for its `ref`s.
  function decode(coded, seen = []) {
    if (coded === null || typeof coded !== "object") return coded;
    if (Array.isArray(coded)) return container(coded[0], coded.slice(1), seen);
    // Its older files spell arrays and objects in this way.
    if (coded.a) return container("a", coded.a, seen);
    if (coded.o) {
      const parts = coded.o.flatMap((member) => [member.k, member.v]);
      return container("o", parts, seen);
    }
    if (coded.ref) return seen[coded.ref - 1];
    if (coded.d) return new Date(coded.d);
    if (coded.bi) return BigInt(coded.bi);
    if (coded.r) return new RegExp(coded.r.p, coded.r.f);
    if (coded.e) return new Error(coded.e.m);
    if (coded.ab) return buffer(coded.ab.b);
    if (coded.ta) return new ARRAYS[coded.ta.k](buffer(coded.ta.b));
    return CONSTANTS[coded.v];
  }

  function container(tag, parts, seen) {
    const made = { a: [], o: Object.create(null), m: new Map(), s: new Set() }[tag];
    seen.push(made);
    parts
      .map((part) => decode(part, seen))
      .forEach((part, index, all) => {
        if (tag === "a") made.push(part);
        else if (tag === "s") made.add(part);
        else if (index % 2 && tag === "m") made.set(all[index - 1], part);
        else if (index % 2) made[all[index - 1]] = part;
      });
    return made;
  }

  const keyPath = (it) => it.keyPathArray ?? it.keyPath;
  const field = (record, name) =>
    name in record ? record[name] : decode(record[`${name}Encoded`]);

  const createDatabase = ({ name, version, stores }) =>
    new Promise((resolve, reject) => {
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const saved of stores) {
          const options = { keyPath: keyPath(saved), autoIncrement: saved.autoIncrement };
          const store = opening.result.createObjectStore(saved.name, options);
          for (const { name, unique, multiEntry, ...index } of saved.indexes ?? [])
            store.createIndex(name, keyPath(index), { unique, multiEntry });
          for (const record of saved.records)
            store.put(field(record, "value"), field(record, "key"));
        }
      };
      opening.onsuccess = () => resolve(opening.result.close());
      opening.onerror = reject;
    });

  const items = (names) =>
    names
      .filter((name) => name.isWellFormed())
      .map((name) => ({ name, value: localStorage.getItem(name) }));

  return {
    list: async () =>
      items(Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at))),

    async restore(json) {
      const saved = JSON.parse(json);
      for (const { name, value } of saved.localStorage) localStorage.setItem(name, value);
      for (const database of saved.indexedDB ?? []) {
        // What a kept profile has is newer than the file, which is never updated.
        const present = await indexedDB.databases();
        if (!present.some(({ name }) => name === database.name)) await createDatabase(database);
      }
      return items(saved.localStorage.map(({ name }) => name));
    },
  };
})();
