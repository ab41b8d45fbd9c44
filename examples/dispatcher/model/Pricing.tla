------------------------------- MODULE Pricing -------------------------------
(* What the dispatcher's model assumes of its price function.                 *)
EXTENDS Integers

(* @link {"bind": [{"id": "rust::price", "source": {"symbol": "price"}}]} *)
(* @link {"bind": [{"id": "csharp::price", "source": {"symbol": "M:Jobs.Dispatcher.Price(System.UInt32)"}}]} *)
Price(bytes) == (bytes + 1023) \div 1024
=============================================================================
