// Read with the point as a mark between thousands, 1.5 would be 15.

machine Above {
  start state Init {
    entry { assert 1.5 > (2 to float); }
  }
}

machine Below {
  start state Init {
    entry { assert 1.5 < (2 to float); }
  }
}

test tcWrong [main = Above]: { Above };
test tcRight [main = Below]: { Below };
