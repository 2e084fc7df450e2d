use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};

use super::{Positions, within_reach};

/// Reads an (N, D) array of floats or integers, in either order and either byte order.
pub fn parse(bytes: &[u8]) -> Result<Positions> {
    let array = NpyFile::new(bytes).context("this is not a .npy file")?;
    let &[count, dimensions @ 2..=4] = array.shape() else {
        bail!("the array's shape must be (N, 2), (N, 3) or (N, 4), not {:?}", array.shape());
    };
    ensure!(count <= bytes.len() as u64, "the file is cut short");
    let (count, dimensions, order) = (count as usize, dimensions as usize, array.order());
    let DType::Plain(kind) = array.dtype() else {
        bail!("the array must hold numbers, not records")
    };
    let numbers = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => numbers(array, |n: f64| n),
        (TypeChar::Float, 4) => numbers(array, |n: f32| n.into()),
        (TypeChar::Int, 8) => numbers(array, |n: i64| n as f64),
        (TypeChar::Int, 4) => numbers(array, |n: i32| n.into()),
        _ => bail!("the array must hold float32, float64, int32 or int64, not {kind}"),
    }?;

    let coordinate = |index: usize| {
        let (row, axis) = (index / dimensions, index % dimensions);
        let stored = if order == Order::Fortran { axis * count + row } else { index };
        within_reach(numbers[stored]).with_context(|| format!("row {row}"))
    };
    Ok(Positions {
        dimensions,
        coordinates: (0..numbers.len()).map(coordinate).collect::<Result<_>>()?,
    })
}

fn numbers<T: Deserialize>(array: NpyFile<&[u8]>, convert: fn(T) -> f64) -> Result<Vec<f64>> {
    let numbers: Result<_, _> = array.data()?.map(|number| number.map(convert)).collect();
    numbers.context("the file is cut short")
}
