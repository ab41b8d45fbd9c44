"""One small pool in each language, with a model that is bound to it."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Pool:
    file: str
    code: str
    field: str
    # The selector of the one statement that writes the field.
    step: dict[str, str]
    # The same code, as a formatter and a commenter might leave it.
    reformatted: str

    def model(self) -> str:
        return model(link("pool::free", symbol=self.field), link("pool::take", **self.step))

    def variants(self) -> dict[str, tuple[str, list[str]]]:
        """Each variant's code, and the violations that it must show."""
        return {
            "unchanged": (self.code, []),
            "reformatted": (self.reformatted, []),
            "renamed": (self.code.replace("Take", "Grab"), ["missing:pool::take", "unbound_write:pool::free"]),
            "changed": (self.code.replace("-= ", "+= "), ["missing:pool::take", "unbound_write:pool::free"]),
            "new_write": (self.code.replace("other = 0", "free = 0"), ["unbound_write:pool::free"]),
        }


def link(identifier: str, **source: str) -> str:
    return f"(* @link {json.dumps({'bind': [{'id': identifier, 'source': source}]})} *)"


def model(state: str = "", step: str = "", rest: str = "") -> str:
    return f"""---- MODULE Pool ----
EXTENDS Naturals
VARIABLES
    {state}
    free
Init == free = 2
{step}
Take(n) == free >= n /\\ free' = free - n
Refill == free = 0 /\\ free' = 2
{rest}
Next == Refill \\/ \\E n \\in 1..2 : Take(n)
====
"""


POOLS = {
    "cpp": Pool(
        "pool.cc",
        "class Pool { int free, other; void Take(int n); void Reset() { other = 0; } };\n"
        "void Pool::Take(int n) { free -= min(n, 1); }",
        "Pool::free",
        {"symbol": "Pool::Take", "tokens": "free -= min(n, 1);"},
        "class Pool\n{\n  int free,\n      other;\n  void Take( int n );\n  void Reset() { other = 0; }\n};\n"
        "void\nPool :: Take( int n )\n{\n  free /* free = 1; */\n    -= min( n,1 ); // é\n}\n",
    ),
    "csharp": Pool(
        "Pool.cs",
        "class Pool { int free; int other;\n"
        "void Take(int n) { free -= System.Math.Min(n, 1); } void Reset() { other = 0; } }",
        "F:Pool.free",
        {
            "symbol": "M:Pool.Take(System.Int32)",
            "syntax": "ExpressionStatement",
            "tokens": "free -= System.Math.Min(n, 1);",
        },
        "\ufeff/// é😀\r\nclass Pool\r\n{\r\n  int free;\r\n  int other;\r\n#region steps\r\n"
        "  void Take( int n )\r\n  {\r\n"
        "    free /* free = 1; */ -= System.Math\r\n      .Min( n,1 );\r\n  }\r\n#endregion\r\n"
        "  void Reset() { other = 0; }\r\n}",
    ),
    "go": Pool(
        "pool.go",
        "package pool\ntype Pool struct { free int; other int }\n"
        "func (p *Pool) Take(n int) { p.free -= min(n, 1) }\nfunc (p *Pool) Reset() { p.other = 0 }",
        "Pool.free",
        {"symbol": "Pool.Take", "tokens": "p.free -= min(n, 1)"},
        "package pool\n\ntype Pool struct {\n\tfree  int\n\tother int\n}\n\n// Take does p.free = 1.\n"
        "func (p *Pool) Take(n int) {\n\tp.free -= min(\n\t\tn,\n\t\t1,\n\t)\n}\n\n"
        "func (p *Pool) Reset() {\n\tp.other = 0\n}\n",
    ),
    "java": Pool(
        "Pool.java",
        "class Pool { int free, other; void Take(int n) { free -= Math.min(n, 1); } void Reset() { other = 0; } }",
        "Pool.free",
        {"symbol": "Pool.Take", "tokens": "free -= Math.min(n, 1);"},
        "class Pool {\n  int free,\n      other;\n\n  /** free = 1; */\n  void Take( int n ) {\n    free -=\n"
        "      Math . min( n,1 ); // é\n  }\n  void Reset() { other = 0; }\n}\n",
    ),
    "python": Pool(
        "pool.py",
        "class Pool:\n free = other = 2\n def Take(self, n): self.free -= cost(n, 'a')\n"
        " def Reset(self): self.other = 0",
        "Pool.free",
        {"symbol": "Pool.Take", "tokens": "self.free -= cost(n, 'a')"},
        "class Pool:\n    free = other = 2\n\n    def Take(\n        self,\n        n,\n    ):\n"
        "        # self.free = 1\n"
        '        self.free -= (\n            cost(n, "a",)\n        )\n\n    def Reset(self):\n'
        "        self.other = 0\n",
    ),
    "rust": Pool(
        "pool.rs",
        "struct Pool { free: u8, other: u8 }\n"
        "impl Pool { fn Take(&mut self, n: u8) { self.free -= min(n, 1); } fn Reset(&mut self) { self.other = 0; } }",
        "Pool::free",
        {"symbol": "Pool::Take", "tokens": "self.free -= min(n, 1);"},
        "struct Pool {\n    free: u8,\n    other: u8,\n}\n\nimpl Pool {\n    /// self.free = 1;\n"
        "    fn Take(&mut self, n: u8) {\n"
        "        self\n            .free -= min(\n            n,\n            1,\n        );\n    }\n"
        "    fn Reset(&mut self) { self.other = 0; }\n}\n",
    ),
    "typescript": Pool(
        "pool.ts",
        "class Pool { free = 2\nother = 2\nTake(n: number) { this.free -= cost(n, 'a') }\nReset() { this.other = 0 } }",
        "Pool.free",
        {"symbol": "Pool.Take", "tokens": "this.free -= cost(n, 'a')"},
        "class Pool {\n  free = 2;\n  other = 2;\n  // this.free = 1\n  Take(n: number) {\n"
        '    this.free -= cost(\n      n,\n      "a",\n    );\n  }\n  Reset() {\n    this.other = 0;\n  }\n}\n',
    ),
}
