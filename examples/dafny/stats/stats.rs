pub struct Summary {
    pub least: i32,
    pub greatest: i32,
    pub mean: i32,
}

pub fn summarize(readings: &[i32]) -> Option<Summary> {
    let (least, greatest) = (*readings.iter().min()?, *readings.iter().max()?);
    let sum: i64 = readings.iter().copied().map(i64::from).sum();
    Some(Summary { least, greatest, mean: sum.div_euclid(readings.len() as i64) as i32 })
}
