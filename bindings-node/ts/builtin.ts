// Node's own modules. An import would become a `require`, which fails in a bundled ES module.

interface Builtins {
  "node:module": typeof import("node:module");
  "node:path": typeof import("node:path");
  "node:zlib": typeof import("node:zlib");
}

export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  // Node has `getBuiltinModule` from 20.16.
  return (process.getBuiltinModule?.(name) ?? require(name)) as Builtins[Name];
}
