//! Sets `Py_3_13` and its like, for the layouts in `raw`.

fn main() {
    pyo3_build_config::use_pyo3_cfgs();
}
