// `Wrong` is false: a shelf that is lighter than 20 need not be lighter than 2.

datatype Book = Book(weight: nat)

datatype Shelf = Shelf(books: seq<Book>) {
  predicate Below(limit: nat)
    decreases books
  {
    if books == [] then true else books[0].weight < limit && Shelf(books[1..]).Below(limit)
  }
}

predicate AllBelow(shelves: seq<Shelf>, limit: nat) {
  if shelves == [] then true else shelves[0].Below(limit) && AllBelow(shelves[1..], limit)
}

lemma Wrong(shelves: seq<Shelf>, at: nat)
  requires at < |shelves|
  requires AllBelow(shelves, 20)
  requires AllBelow(shelves, 500)
  ensures shelves[at].Below(2)
{
  if shelves != [] && at > 0 {
    Wrong(shelves[1..], at - 1);
    assert shelves[1..][at - 1] == shelves[at];
    assert shelves[1..][at - 1..] == shelves[at..];
  }
}

// The hypothesis must still serve.
lemma Right(shelves: seq<Shelf>)
  requires AllBelow(shelves, 20)
  ensures forall at | 0 <= at < |shelves| :: shelves[at].Below(20)
{}
