//! The options that say how the Dragon commands lay out data.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sapwood_dragon::{Model, Order};

/// Flatten this into a command's arguments for `--order` and `--model`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct StorageArgs {
    /// Keep the elements of each row together, or of each column
    #[arg(long, default_value = "row", ignore_case = true, value_parser = order_parser())]
    pub order: Order,

    /// The widths of types: the book's, with no padding, or C's on x86-64
    #[arg(long, default_value = "book", ignore_case = true, value_parser = model_parser())]
    pub model: Model,
}

fn order_parser() -> impl TypedValueParser<Value = Order> {
    let row = PossibleValue::new("row").aliases(["rows", "row-major"]);
    let column = PossibleValue::new("column").aliases(["col", "columns", "column-major"]);
    PossibleValuesParser::new([row, column])
        .map(|name| if name.starts_with(['r', 'R']) { Order::Row } else { Order::Column })
}

fn model_parser() -> impl TypedValueParser<Value = Model> {
    PossibleValuesParser::new(["book", "c"])
        .map(|name| if name.eq_ignore_ascii_case("c") { Model::C } else { Model::Book })
}
