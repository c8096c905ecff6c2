//! The formats of other versions of Python, which the tests against CPython 3.14 cannot see.

use sapwood_syntax::{DumpOptions, Mode, Version, dump, parse};

#[track_caller]
fn check(minor: u8, show_empty: bool, want: &str) {
    let tree = parse("class C(B): import m", Mode::Exec).unwrap();
    let options = DumpOptions { version: Version::new(minor), show_empty, ..DumpOptions::default() };
    let class = tree.walk(tree.root()).nth(1).unwrap();
    assert_eq!(dump(&tree, class, options).unwrap().into_string(), format!("ClassDef(name='C', {want})"));
}

#[test]
fn each_version_has_its_fields_and_omissions() {
    let (base, import) = ("bases=[Name(id='B', ctx=Load())]", "body=[Import(names=[alias(name='m')]");
    check(11, false, &format!("{base}, keywords=[], {import})], decorator_list=[]"));
    check(12, false, &format!("{base}, keywords=[], {import})], decorator_list=[], type_params=[]"));
    check(13, false, &format!("{base}, {import})]"));
    check(15, false, &format!("bases=[Name(id='B')], {import}, is_lazy=0)]"));
    check(15, true, &format!("{base}, keywords=[], {import}, is_lazy=0)], decorator_list=[], type_params=[]"));
}
