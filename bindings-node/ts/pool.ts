// Bounds the memory that snapshots hold outside the JavaScript heap.
//
// The collector cannot see that memory, so it feels no need to run, and finalizers never run during
// a synchronous loop. So when the engine holds too much, the snapshots that were used longest ago
// are parked: saved to ordinary bytes, which are collected like anything else, or read back on use.

import type { Engine, EngineSnapshot } from "./engine.js";

/**
 * In bytes of the input that the snapshots came from; they hold about a tenth of that. Parking costs
 * half as much as parsing, so there is room for the collector to come first.
 */
const BUDGET = 512 * 2 ** 20;
const MOST_RESIDENT = 1024;
/** A diff needs two at once, however large they are. */
const LEAST_RESIDENT = 2;
/** The snapshot passed its caller's limits once already. */
const NO_LIMITS = JSON.stringify({ maxBytes: 2 ** 31, maxNodes: 2 ** 31, maxDepth: 2 ** 31 });

/** One snapshot, in the engine or parked. */
export interface Cell {
  readonly engine: Engine;
  readonly weight: number;
  content: EngineSnapshot | Uint8Array;
}

/** Least recently used first. */
const resident = new Map<Cell, EngineSnapshot>();
let residentWeight = 0;
const finalizers = new FinalizationRegistry<Cell>(release);

/** The cell's snapshot in the engine. It stays valid until two other cells have been opened. */
export function open(cell: Cell, owner: object): EngineSnapshot {
  const { content } = cell;
  const page = ArrayBuffer.isView(content) ? cell.engine.parse(content, NO_LIMITS) : content;
  cell.content = page;
  if (!resident.delete(cell)) {
    residentWeight += cell.weight;
    finalizers.register(owner, cell, cell);
  }
  resident.set(cell, page);
  if (isOverfull()) parkOldest();
  return page;
}

function isOverfull(): boolean {
  return (
    resident.size > MOST_RESIDENT || (residentWeight > BUDGET && resident.size > LEAST_RESIDENT)
  );
}

function parkOldest(): void {
  for (const [cell, page] of resident) {
    cell.content = page.toBytes();
    finalizers.unregister(cell);
    release(cell);
    if (!isOverfull()) return;
  }
}

function release(cell: Cell): void {
  resident.get(cell)?.free();
  if (resident.delete(cell)) residentWeight -= cell.weight;
}
