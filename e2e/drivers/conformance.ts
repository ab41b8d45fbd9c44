// The drivers that test_drivers.py describes, in TypeScript.

import { type Options, oracle, replay, Skip, toMap } from "../../drivers/typescript/formal_driver.js";

declare const process: { argv: string[] };
declare const console: { log(text: string): void };
declare function setTimeout(resume: (value: unknown) => void, milliseconds: number): void;

const mode = process.argv[2] ?? "";
const options: Options = mode === "replay" ? {} : { integers: "bigint" };
const pause = () => new Promise((resume) => setTimeout(resume, 1));

interface Everything {
  big: bigint;
  text: string;
  flag: boolean;
  ids: Set<bigint>;
  owners: Map<[bigint, string], Set<string>>;
  row: { name: string; count: bigint };
  squares: Map<bigint, bigint>;
  ages: Map<string, bigint>;
  colour: string;
}

const changed = (given: Everything): Everything => ({
  big: given.big + 1n,
  text: `${given.text}é`,
  flag: !given.flag,
  ids: given.ids.add(0n),
  owners: toMap(given.owners).set([0n, "z"], new Set()),
  row: { ...given.row, count: given.row.count + 1n },
  squares: toMap(given.squares, options).set(0n, 0n),
  ages: toMap(given.ages).set("#b", 2n),
  colour: given.colour === "Red" ? "Green" : "Red",
});

interface Inputs {
  big: bigint;
  small: bigint;
  text: string;
  items: bigint[];
  pair: [boolean, string];
  shape: "Dot" | { Box: { side: boolean; name: string } };
}

function mix({ big, small, text, items, pair, shape }: Inputs): unknown[] {
  console.log("chatter é");
  if (BigInt.asIntN(32, small) !== small) throw new Skip(`${small} does not fit 32 bits`);
  if (mode === "throws" && items.length > 1) throw new Error("out of luck é");
  const fresh = pair[0] ? { Box: { side: true, name: text } } : "Dot";
  const turned = shape === "Dot" ? fresh : { Box: { ...shape.Box, side: !shape.Box.side } };
  return [big, small > 0n ? small : null, text + (mode === "wrong" ? "e" : "é"), [items, pair[1]], turned];
}

if (mode.startsWith("replay")) {
  let now: { total: number; x: unknown };
  replay({
    ...options,
    reset: (initial: typeof now) => (now = initial),
    actions: {
      async Add({ by }: { by: number }) {
        await pause();
        console.log("chatter é");
        now.total += by;
      },
      Echo: ({ to }: { to: unknown }) => (now.x = to),
      Change: (given: Everything) => (now.x = changed(given)),
      Halve: () => (now.x = 0.5),
      Twins: () => (now.x = new Set([[2], [2]])),
      TwinKeys: () => (now.x = new Map().set([2], 0).set([2], 0)),
      Throw() {
        throw new Error("out of luck é");
      },
      async Refuse() {
        await pause();
        throw new Error("out of luck é");
      },
    },
    state: () => now,
  });
} else {
  oracle(mode === "misreads" ? ({ absent }: { absent: bigint }) => absent : mix, options);
}
