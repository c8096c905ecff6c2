use proptest::prelude::*;

use super::*;

/// `question` is an element, or `@` and an address.
fn ask(description: &Description<'_>, question: &str) -> Result<Answer, Refusal> {
    let exercise = Exercise::new(description, Lang::En)?;
    question.strip_prefix('@').map_or_else(|| exercise.address_of(question), |address| exercise.element_at(address))
}

/// Each case is an array, then its options and one question, separated by ` | `, and the answer or part of the refusal.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for &(case, want) in cases {
        let parts: Vec<&str> = case.split(" | ").collect();
        let (question, options) = parts[1..].split_last().unwrap();
        let known: Vec<String> = options.iter().filter(|it| it.contains('=')).map(|it| it.to_string()).collect();
        let description = Description {
            array: parts[0],
            width: options.iter().find_map(|option| option.strip_prefix("width ")),
            base: options.iter().find_map(|option| option.strip_prefix("base ")),
            order: if options.contains(&"column") { Order::Column } else { Order::Row },
            model: if options.contains(&"c") { Model::C } else { Model::Book },
            packing: options.iter().find_map(|option| Packing::from_name(option)),
            known: &known,
        };
        match (ask(&description, question), want.strip_prefix("! ")) {
            (Ok(answer), _) if question.starts_with('@') => assert_eq!(answer.element, want, "{case}"),
            (Ok(Answer { address: Amount::Number(number), .. }), _) => assert_eq!(number.to_string(), want, "{case}"),
            (Ok(Answer { address: Amount::Formula(formula), .. }), _) => assert_eq!(formula, want, "{case}"),
            (Err(refusal), Some(part)) if format!("{:?}", refusal.diagnostic).contains(part) => {}
            (Err(refusal), _) => panic!("{case}: {refusal:?}"),
        }
    }
}

#[test]
fn exercises_of_section_6_4() {
    check(&[
        ("A[1..10,1..20] | A[4,5]", "256"),
        ("A[1..10,1..20] | A[10,8]", "748"),
        ("A[1..10,1..20] | A[3,17]", "224"),
        ("A[1..10,1..20] | column | A[4,5]", "172"),
        ("A[1..10,1..20] | column | A[10,8]", "316"),
        ("A[1..10,1..20] | column | A[3,17]", "648"),
        ("A[1..4,0..4,5..10] | width 8 | A[3,4,5]", "672"),
        ("A[1..4,0..4,5..10] | width 8 | A[1,2,7]", "112"),
        ("A[1..4,0..4,5..10] | width 8 | A[4,3,9]", "896"),
        ("A[1..4,0..4,5..10] | width 8 | column | A[3,4,5]", "144"),
        ("A[1..4,0..4,5..10] | width 8 | column | A[1,2,7]", "384"),
        ("A[1..4,0..4,5..10] | width 8 | column | A[4,3,9]", "760"),
        ("A[1..4,0..4,5..10] | width 8 | column | @760", "A[4,3,9]"),
    ]);
}

#[test]
fn exam_questions() {
    check(&[
        ("A[1..4,3..6] | width 2 | A[3,4]", "18"),
        ("A[1..4,3..6] | width 2 | column | A[3,4]", "12"),
        ("A[1..6,1..8] | width 2 | column | A[4,4]", "42"),
        ("A[0..5,0..6] | width 5 | column | base 1000 | A[5,5]", "1175"),
        ("A[1..8,1..10] | width 3 | column | base SA | A[5,8]", "SA + 180"),
        ("A[1..10,1..10] | width 1 | base 1 | symmetric-lower | A[8,5]", "33"),
        ("A[1..10,1..10] | width 1 | column | symmetric-upper | A[7,2]", "22"),
        ("A[1..100,1..100] | width 1 | tridiagonal | A[30,30]", "87"),
        ("A[1..100,1..100] | width 1 | base 1 | tridiagonal | A[66,65]", "195"),
        ("A[0..8,0..8] | width 1 | lower | A[5,5]", "20"),
        ("A[0..8,0..8] | width 1 | column | lower | A[5,5]", "35"),
        ("A[0..9,0..9] | width 2 | base 1000 | symmetric-lower | A[3,6]", "1048"),
    ]);
}

#[test]
fn notations() {
    let arrays = [
        "A[1:10][1:20]",
        "A(1:10, 1:20)",
        "A(10,20)",
        "A［1…10，1…20］",
        "Ａ【１……１０，１．．２０】；",
        "[1...10, 1~20]",
        "var A: array[1..10, 1..20] of integer;",
        "int[1..10][1..20] a",
    ];
    for array in arrays {
        for element in ["A[4][5]", "A(4,5)", "a［4，5］", "&A[4][5]", "LOC(A[4,5])", "Loc(4,5)", "4, 5", "[2+2,5]"] {
            check(&[(&format!("{array} | {element}"), "256")]);
        }
    }
    check(&[
        ("int A[10][20] | A[3][4]", "256"),
        ("int A[][20] | A[3][4]", "256"),
        ("unsigned short int A[10,20] | A[3][4]", "128"),
        ("float A[10] | A[1]", "8"),
        ("float A[10] | c | A[1]", "4"),
        ("double A[10] | width 2 | A[1]", "2"),
        ("A[-2..2,−3..3] | A[0,0]", "68"),
        ("数组[9] | base 0x100 | 数组[1]", "260"),
        ("A[9] | base 1A0H | A[0]", "416"),
    ]);
}

#[test]
fn a_question_in_hexadecimal_is_answered_in_it() {
    let notes =
        |base| ask(&Description { array: "A[9]", base: Some(base), ..Description::default() }, "1").unwrap().notes;
    assert_eq!(notes("0FCH"), ["A[1] is 1 element in, at address 256.", "In hexadecimal that is 0x100."]);
    assert_eq!(notes("252").len(), 1);
}

#[test]
fn symbols() {
    check(&[
        ("A[1..n,1..m] | width 1 | column | A[i,j]", "(j-1)*n + (i-1)"),
        ("A[0..m-1,0..n-1] | width w | base b | A[i,j]", "b + (i*n + j)*w"),
        ("A[l..u] | A[2i+1]", "(2*i+1-l)*4"),
        ("A[1..n,1..n] | width 1 | lower | A[i,j]", "(i-1)*i/2 + (j-1)"),
        ("A[1..n,1..n] | width 1 | upper | A[i,j]", "(i-1)*(2*n+2-i)/2 + (j-i)"),
        ("A[1..n,1..n] | width 1 | symmetric-lower | A[i,i+1]", "i*(i+1)/2 + (i-1)"),
        ("A[1..n,1..20] | base LOC | @LOC+256", "A[4,5]"),
        ("A[1..n] | A[n+1]", "! dimension 1 has the range 1..n"),
    ]);
}

#[test]
fn inverse_questions() {
    check(&[
        ("A[0..5,0..9] | A[3,5]=1000 | A[0,0]", "860"),
        ("A[0..?,0..?] | width 1 | A[0,0]=100 | A[3,3]=220 | A[5,5]", "300"),
        ("A[m][n] | width 1 | A[0,0]=644 | A[2,2]=676 | A[3,3]", "692"),
        ("A[?][?] | width 1 | A[0,0]=L | A[2,2]=L+32 | @L+48", "A[3,3]"),
        ("A[?..9] | base 0 | A[2]=20 | A[-3]", "0"),
        ("A[?][?] | width ? | A[1,1]=100 | A[1,3]=106 | A[2,1]=130 | A[0,0]", "67"),
        ("A[?][?][?] | width 1 | base 0 | A[1,1,0]=20 | A[0,2,1]=11 | A[2,0,0]", "30"),
        ("A[?][?] | width 1 | column | lower | base 0 | A[5,5]=35 | A[8,8]", "44"),
        ("A[?][?][?] | width 1 | base 0 | A[1,1,0]=20 | A[1,0,0]", "! several answers"),
        ("A[?][?] | A[0,0]=100 | A[0,3]=112 | A[1,1]", "! several answers"),
        ("A[?][?] | A[0,0]=100 | A[0,3]=112 | A[0,1]", "104"),
        ("A[?][?] | width 1 | A[0,0]=100 | A[3,3]=221 | A[5,5]", "! no answer"),
        ("A[?][?] | width 1 | A[0,0]=0 | A[1,5]=8 | A[0,1]", "! no answer"),
        ("A[4][9] | A[0,0]=0 | A[1,0]=4 | A[1,1]", "! would fit an array stored by columns"),
        ("A[1..10,1..20] | @258", "! inside A[4,5], which starts at 256"),
        ("A[1..10,1..20] | @800", "! last byte is at 799"),
        ("A[1..10,1..20] | @-4", "! starts at 0"),
        ("A[1..10,1..n] | @40", "! several answers"),
    ]);
}

#[test]
fn refusals() {
    check(&[
        ("A[1..10,1..20] | A[4,21]", "! index 21 is out of bounds: dimension 2 has the range 1..20"),
        ("A[10][20] | A[10][0]", "! dimension 1 has the range 0..9"),
        ("A[10][20] | A[1]", "! 2, not 1"),
        ("A[10] | B[1]", "! the array is `A`"),
        ("A[5..4] | A[5]", "! no elements"),
        ("A[1..10 | A[5]", "! expected `]`, found the end"),
        ("A[1.5] | A[1]", "! found `.`"),
        ("A[1e3] | A[1]", "! not a whole number"),
        ("node A[9] | A[1]", "! width of `node`"),
        ("A[9] | width 0 | A[1]", "! at least 1"),
        ("A[3][4] | lower | A[1,1]", "! square"),
        ("A[3][3] | lower | A[0,1]", "! it would be at 24"),
        ("A[3][3] | tridiagonal | A[0,2]", "! no address"),
        ("A[9999999999][9999999999] | A[9999999998,1]", "! overflow"),
        (&format!("A[{}9{}] | A[1]", "(".repeat(2000), ")".repeat(2000)), "4"),
        (&format!("A[{}] | A[1]", "(".repeat(300_000)), "! longer than"),
    ]);
}

/// Every stored element, in memory order, by plain counting.
fn enumerate(bounds: &[(i128, i128)], order: Order, packing: Option<Packing>) -> Vec<Vec<i128>> {
    let mut all = vec![Vec::new()];
    for &(lower, count) in bounds {
        let extend = |start: Vec<i128>| (lower..lower + count).map(move |index| [&start[..], &[index]].concat());
        all = all.into_iter().flat_map(extend).collect();
    }
    if order == Order::Column {
        all.sort_by_key(|index| index.iter().rev().copied().collect::<Vec<_>>());
    }
    if let Some(packing) = packing {
        all.retain(|index| match (packing, (index[0] - bounds[0].0) - (index[1] - bounds[1].0)) {
            (Packing::Lower | Packing::SymmetricLower, below) => below >= 0,
            (Packing::Upper | Packing::SymmetricUpper, below) => below <= 0,
            (Packing::Tridiagonal, below) => below.abs() <= 1,
        });
    }
    all
}

fn written(index: impl IntoIterator<Item = impl ToString>) -> String {
    format!("A[{}]", index.into_iter().map(|index| index.to_string()).collect::<Vec<_>>().join(","))
}

fn shapes() -> impl Strategy<Value = (Vec<(i128, i128)>, Option<Packing>)> {
    let dense = prop::collection::vec((-5..6_i128, 1..5_i128), 1..5).prop_map(|bounds| (bounds, None));
    let packed = (-5..6_i128, -5..6_i128, 1..10_i128, 0..Packing::NAMED.len());
    prop_oneof![dense, packed.prop_map(|(a, b, n, kind)| (vec![(a, n), (b, n)], Some(Packing::NAMED[kind].1)))]
}

fn orders() -> impl Strategy<Value = Order> {
    prop_oneof![Just(Order::Row), Just(Order::Column)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn addresses_agree_with_enumerating_the_cells(
        (bounds, packing) in shapes(), order in orders(), width in 1..9_i128, base in -50..1000_i128,
    ) {
        let array = written(bounds.iter().map(|(lower, count)| format!("{lower}..{}", lower + count - 1)));
        let (width_text, base_text) = (width.to_string(), base.to_string());
        let description =
            Description { array: &array, width: Some(&width_text), base: Some(&base_text), order, packing, ..Description::default() };
        let exercise = Exercise::new(&description, Lang::En).unwrap();
        let (cells, stored) = (exercise.cells().unwrap(), enumerate(&bounds, order, packing));
        prop_assert_eq!(cells.count, stored.len() as i128);
        let general = exercise.general_address().unwrap();
        for (position, index) in (0..).zip(&stored) {
            let address = base + position * width;
            let answer = exercise.element_at(&address.to_string()).unwrap();
            prop_assert_eq!((answer.element, answer.address), (written(index), Amount::Number(address)));
            prop_assert_eq!(&cells.index(position), index);
            let put = |formula: Poly, (symbol, &value): (&Poly, &i128)| formula.with(&symbol.to_string(), &value.into()).unwrap();
            prop_assert_eq!(general.index.iter().zip(index).fold(general.expanded.clone(), put).number(), Some(address));
        }
        for index in enumerate(&bounds, order, None).iter().filter(|index| !stored.contains(index)) {
            let mirror = vec![bounds[0].0 + index[1] - bounds[1].0, bounds[1].0 + index[0] - bounds[0].0];
            let position = stored.iter().position(|other| *other == mirror && packing.is_some_and(Packing::is_symmetric));
            let want = position.map(|position| Amount::Number(base + position as i128 * width));
            prop_assert_eq!(exercise.address_of(&written(index)).ok().map(|answer| answer.address), want);
        }
    }

    /// True addresses never have "no answer", and one answer is the true one.
    #[test]
    fn solving_finds_the_array_that_gave_the_addresses(
        (bounds, packing) in shapes(), order in orders(), picks in prop::collection::vec(any::<prop::sample::Index>(), 2..6),
        hidden in prop::collection::vec(0..3_u8, 5),
    ) {
        let dimension = |(&(lower, count), hidden): (&(i128, i128), &u8)| match hidden {
            0 => format!("{lower}..?"),
            1 if packing.is_none() => format!("?..{}", lower + count - 1),
            _ => format!("{lower}..{}", lower + count - 1),
        };
        let array = written(bounds.iter().zip(&hidden).map(dimension));
        let stored = enumerate(&bounds, order, packing);
        let mut facts = picks.iter().map(|pick| pick.index(stored.len())).map(|at| (written(&stored[at]), 70 + 3 * at as i128));
        let (asked, want) = facts.next().unwrap();
        let known: Vec<_> = facts.map(|(element, address)| format!("{element}={address}")).collect();
        let width = Some(if hidden[4] == 0 { "?" } else { "3" });
        match ask(&Description { array: &array, width, order, packing, known: &known, ..Description::default() }, &asked) {
            Ok(answer) => prop_assert_eq!(answer.address, Amount::Number(want)),
            Err(refusal) => prop_assert!(refusal.diagnostic.message.contains("several answers"), "{refusal:?}"),
        }
    }
}
