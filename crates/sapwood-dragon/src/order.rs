/// The order in which an array's elements follow each other in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Row-major: the last index changes fastest, as in C.
    #[default]
    Row,
    /// Column-major: the first index changes fastest, as in Fortran.
    Column,
}
