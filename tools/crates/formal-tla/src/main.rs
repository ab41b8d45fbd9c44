fn main() { println!("formal-tla"); }
