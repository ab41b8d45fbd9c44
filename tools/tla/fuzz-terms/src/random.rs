//! SplitMix64. A stored campaign names its cases by number, so the stream may not change with a dependency's release.

pub struct Random(u64);

impl Random {
    /// An independent stream for each `index`.
    pub fn new(seed: u64, index: u64) -> Self {
        Self(Self(Self(seed).word() ^ index).word())
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + (self.word() % (high - low + 1) as u64) as i64
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.word() % 100 < u64::from(chance)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// None if nothing has weight.
    pub fn weighted<'a, T>(&mut self, items: &'a [(T, u32)]) -> Option<&'a T> {
        let total: u64 = items.iter().map(|(_, weight)| u64::from(*weight)).sum();
        let mut left = self.word().checked_rem(total)?;
        let is_hit = |(_, weight): &&(T, u32)| left.checked_sub(u64::from(*weight)).map(|rest| left = rest).is_none();
        items.iter().find(is_hit).map(|(item, _)| item)
    }
}
