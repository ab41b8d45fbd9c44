// Usage: THREADS STEPS [bare]. Each step changes a counter. There is only one thread.

import { complete } from "../../../recorders/typescript/formal_recorder.js";

declare const process: { argv: string[] };

class Counter {
  // state free:
  free = 0;

  captured(worker: number): void {
    // step add: commit actor=worker operation=$call observe=free
    this.free += worker;
  }

  bare(amount: number): void {
    // step bare:
    this.free += amount;
  }
}

const [steps, isBare, counter] = [Number(process.argv[3]), process.argv.length > 4, new Counter()];
counter.captured(0);
for (let done = 0; done < steps; done++) {
  if (isBare) counter.bare(done % 4);
  else counter.captured(done % 4);
}
complete();
