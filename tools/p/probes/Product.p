// The floor breaks under an area of more than 8.

param width: int;
param depth: int;

machine Floor {
  start state Loaded {
    entry { assert width * depth <= 8, "too large"; }
  }
}

// With a sum in place of the product, this would run only 1 by 8.
test param (width in [1, 3], depth in [3, 8]) assume (width * depth == 9) tcWrong [main = Floor]: { Floor };

// And this would run 3 by 3.
test param (width in [1, 3], depth in [3, 8]) assume (!(width * depth > 8)) tcRight [main = Floor]: { Floor };
