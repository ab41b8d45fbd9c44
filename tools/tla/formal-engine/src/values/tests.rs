use super::digests::Digests;
use super::operators::Operator;
use super::store::Store;
use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 300, ..Config::default() }
}

/// In the wire's form, with repeats and in no order. Any two can be compared.
fn written(depth: u32) -> BoxedStrategy<Vec<i32>> {
    let model_value = (1..4).prop_map(|token| vec![wire::MODEL_VALUE, token, 0]);
    if depth == 0 {
        let number = prop_oneof![-2..3, Just(i32::MAX), Just(i32::MIN), Just(1 << 30), Just(-1 << 30)];
        return prop_oneof![number.prop_map(|number| vec![wire::INTEGER, number]), model_value].boxed();
    }
    let items = prop::collection::vec(written(depth - 1), 0..4);
    let compound = items.prop_map(move |items| {
        let kind = if depth.is_multiple_of(2) { wire::SET } else { wire::FUNCTION };
        let key = |index: usize| if kind == wire::SET { vec![] } else { vec![wire::MODEL_VALUE, 3 - index as i32, 0] };
        let parts = items.iter().enumerate().flat_map(|(index, item)| [key(index), item.clone()].concat());
        [kind, items.len() as i32].into_iter().chain(parts).collect()
    });
    prop_oneof![4 => compound, 1 => model_value].boxed()
}

fn with_values(test: impl FnOnce(&mut Values<'_>)) {
    test(&mut Box::new(Values::new(&Store::new(1 << 20).unwrap(), false)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_value_that_is_written_reads_back_as_the_same_word(numbers in written(3)) {
        with_values(|values| {
            let (value, mut again) = (values.decode(&numbers), Vec::new());
            values.encode(value, &mut again);
            assert_eq!((values.decode(&again), values.take_failure()), (value, None));
        });
    }

    #[test]
    fn numbers_that_are_cut_short_are_refused(numbers in written(2), kept in any::<prop::sample::Index>()) {
        with_values(|values| {
            values.decode(&numbers[..kept.index(numbers.len())]);
            assert!(matches!(values.take_failure(), Some(Failure::Unsupported(_))));
        });
    }

    #[test]
    fn operations_on_sets_keep_them_sorted(all in prop::collection::vec(written(2), 0..12), cut in 0..12usize) {
        with_values(|values| {
            let mut all = Vec::from_iter(all.iter().map(|numbers| values.decode(numbers)));
            let cut = cut.min(all.len());
            let [one, other] = [all[..cut].to_vec(), all[cut..].to_vec()].map(|mut items| values.set(&mut items));
            assert_eq!(values.operate(Operator::Union, [one, other, Value::NONE]), values.set(&mut all));
            let mut left = values.elements(one).to_vec();
            left.retain(|item| !values.elements(other).contains(item));
            assert_eq!(values.operate(Operator::Difference, [one, other, Value::NONE]), values.set(&mut left));
            assert_eq!(values.take_failure(), None);
        });
    }

    #[test]
    fn a_symmetry_merges_a_state_with_its_image_and_no_other(one in written(3), other in written(3)) {
        with_values(|values| {
            let [first, second] = [1, 2].map(|token| Value::model_value(token, 0));
            let swap = values.function_of_pairs(vec![(first, second), (second, first)]);
            let [one, other] = [one, other].map(|numbers| values.decode(&numbers));
            let (image, mut digests) = (values.permuted(one, swap), Digests::new(1, &[swap]));
            let [own, of_image, of_other] = [one, image, other].map(|value| digests.of(values, &[value]));
            assert_eq!((own, own == of_other), (of_image, other == one || other == image));
        });
    }
}

#[test]
fn unlike_values_do_not_compare_at_any_depth() {
    with_values(|values| {
        let (number, text, typed) = (Value::small(1), Value::text(1), Value::model_value(2, 'a'.into()));
        let [numbers, texts] = [number, text].map(|item| values.tuple(&[item]));
        for (one, other) in [(number, text), (numbers, texts), (numbers, values.empty_set), (typed, number)] {
            values.equal(one, other);
            assert!(values.take_failure().is_some());
            let set = values.set(&mut [other]);
            values.operate(Operator::Member, [one, set, Value::NONE]);
            assert!(values.take_failure().is_some());
        }
        assert!(!values.equal(Value::model_value(3, 0), numbers) && !values.has_failed());
    });
}

#[test]
fn a_full_store_says_so() {
    with_values(|values| {
        values.operate(Operator::Range, [Value::small(1), Value::small(1 << 20), Value::NONE]);
        assert_eq!(values.take_failure(), Some(Failure::OutOfMemory));
    });
}
