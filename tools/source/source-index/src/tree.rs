//! A syntax tree as a flat list in pre-order. Its leaves are the tokens.
//!
//! It is stored as one string of numbers, since a large source set has millions of nodes. tools/source/formal-source/csharp writes
//! the same form.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// What a name does where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    #[default]
    None,
    Read,
    Call,
    /// No index has it: [`crate::changes`] finds the writes.
    Write,
    /// It declares a local variable or a parameter.
    Local,
}

/// What comes before a name, for languages that are read without types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Receiver {
    #[default]
    None,
    /// `this`, `self`, or a Go method's receiver.
    Own,
    Other,
}

/// What becomes of a node's value in its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    /// It is only looked at, or has no value.
    #[default]
    Read,
    /// The parent has the same value, as with parentheses, a cast or a branch.
    Same,
    /// The parent is the member that it names.
    Name,
    /// The parent is one of its members.
    Owner,
    Indexed,
    Dereferenced,
    /// The parent is a reference through which it can be changed.
    Lent,
    /// The parent is one of Rust's shared references.
    Borrowed,
    /// The parent is a new list, tuple or object that holds it.
    Wrapped,
    Callee,
    Argument,
    Parameter,
    Returned,
    /// It is given to the parent's `Assigned` or `Declared` child.
    Value,
    /// Its elements are.
    Iterated,
    Assigned,
    Declared,
    /// It names a field that a pattern takes apart.
    Key,
    /// It is thrown, sent or yielded, and cannot be followed.
    Lost,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// An index into the file's kinds.
    pub kind: u16,
    pub is_statement: bool,
    pub usage: Usage,
    pub receiver: Receiver,
    pub flow: Flow,
    /// In C#, 1 + an index into the file's targets. Otherwise 0.
    pub target: u32,
    pub start: u32,
    pub end: u32,
    /// The index that follows its last descendant.
    pub after: u32,
    /// The root is its own parent.
    pub parent: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(pub Vec<Node>);

const USAGES: [Usage; 5] = [Usage::None, Usage::Read, Usage::Call, Usage::Write, Usage::Local];
const RECEIVERS: [Receiver; 3] = [Receiver::None, Receiver::Own, Receiver::Other];
#[rustfmt::skip]
const FLOWS: [Flow; 19] = {
    use Flow::*;
    [Read, Same, Name, Owner, Indexed, Dereferenced, Lent, Borrowed, Wrapped, Callee, Argument, Parameter, Returned,
     Value, Iterated, Assigned, Declared, Key, Lost]
};
const HAS_TARGET: u32 = 1 << 6;
/// A number has five bits to a character, lowest first. Neither range has a character that JSON escapes.
const LAST_DIGIT: u8 = b'0';
const INNER_DIGIT: u8 = b'_';

fn push_number(text: &mut String, mut number: u32) {
    while number >= 32 {
        text.push(char::from(INNER_DIGIT + (number & 31) as u8));
        number >>= 5;
    }
    text.push(char::from(LAST_DIGIT + number as u8));
}

fn take_number(bytes: &mut std::slice::Iter<'_, u8>) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(5) {
        match *bytes.next()? {
            digit @ b'0'..=b'O' => return Some(number | u32::from(digit - LAST_DIGIT) << shift),
            digit @ b'_'..=b'~' => number |= u32::from(digit - INNER_DIGIT) << shift,
            _ => return None,
        }
    }
    None
}

impl Tree {
    /// For each node: its kind, flags, distance from the previous start, length, descendants, and any target.
    fn pack(&self) -> String {
        let (mut text, mut previous_start) = (String::with_capacity(self.0.len() * 7), 0);
        for (node, index) in self.0.iter().zip(0..) {
            let flags = u32::from(node.is_statement) | (node.usage as u32) << 1 | (node.receiver as u32) << 4;
            let flags = flags | (node.flow as u32) << 7;
            push_number(&mut text, node.kind.into());
            push_number(&mut text, if node.target > 0 { flags | HAS_TARGET } else { flags });
            push_number(&mut text, node.start - previous_start);
            push_number(&mut text, node.end - node.start);
            push_number(&mut text, node.after - index - 1);
            if node.target > 0 {
                push_number(&mut text, node.target);
            }
            previous_start = node.start;
        }
        text
    }

    fn unpack(text: &str) -> Option<Self> {
        let (mut nodes, mut bytes) = (Vec::<Node>::with_capacity(text.len() / 6), text.as_bytes().iter());
        while bytes.len() > 0 {
            let index = u32::try_from(nodes.len()).ok()?;
            let mut next = || take_number(&mut bytes);
            let (kind, flags) = (next()?.try_into().ok()?, next()?);
            let start = nodes.last().map_or(0, |previous| previous.start).checked_add(next()?)?;
            let (end, after) = (start.checked_add(next()?)?, (index + 1).checked_add(next()?)?);
            let target = if flags & HAS_TARGET == 0 { 0 } else { next()? };
            let mut parent = index.saturating_sub(1);
            while parent > 0 && nodes[parent as usize].after <= index {
                parent = nodes[parent as usize].parent;
            }
            let usage = *USAGES.get((flags >> 1 & 7) as usize)?;
            let receiver = *RECEIVERS.get((flags >> 4 & 3) as usize)?;
            let (flow, is_statement) = (*FLOWS.get((flags >> 7) as usize)?, flags & 1 == 1);
            nodes.push(Node { kind, is_statement, usage, receiver, flow, target, start, end, after, parent });
        }
        nodes.iter().all(|node| node.after as usize <= nodes.len()).then_some(Self(nodes))
    }
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.pack())
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::unpack(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("a damaged syntax tree"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_tree_survives_being_stored(kind: u16, start in 0..1_u32 << 26, target: u32, usage in 0..5_usize, flow in 0..19_usize) {
            let root = Node { kind, end: start + 9, after: 4, ..Node::default() };
            let inner = Node { is_statement: true, flow: FLOWS[flow], start, after: 3, ..root };
            let leaf = Node { target, usage: USAGES[usage], receiver: Receiver::Other, parent: 1, ..inner };
            let tree = Tree(vec![root, inner, leaf, Node { after: 4, ..inner }]);
            prop_assert_eq!(Tree::unpack(&tree.pack()), Some(tree));
        }

        #[test]
        fn no_text_unpacks_to_a_node_that_points_outside(text in "[0-3_-a~!]{0,40}") {
            let nodes = Tree::unpack(&text).unwrap_or_default().0;
            prop_assert!(nodes.iter().all(|node| node.after as usize <= nodes.len() && node.parent < node.after));
        }
    }
}
