//! The NumPy arrays that results are written to.

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadwriteArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PySlice, PyTuple};

use crate::error::{Error, Result};
use crate::work::Buffer;

/// NumPy aligns arrays to 16 bytes. Vectors that straddle cache lines slow a volume by a fifth.
const CACHE_LINE: usize = 64;
const WORTH_ALIGNING: usize = 1 << 16;

/// An array whose items are not yet set. Unlike the `numpy` crate's own, it raises if it is too large.
pub fn empty<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
) -> Result<Bound<'py, PyArrayDyn<T>>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let (len, shape) = (
        shape.iter().fold(1, |len: usize, &side| len.saturating_mul(side)),
        PyTuple::new(py, shape)?,
    );
    let allocate = |sides: &Bound<'py, PyAny>| -> PyResult<Bound<'py, PyArrayDyn<T>>> {
        let array = EMPTY.import(py, "numpy", "empty")?.call1((sides, T::get_dtype(py)));
        // NumPy calls a size that overflows a `ValueError`.
        let too_large =
            |_| PyMemoryError::new_err(format!("shape: {shape} does not fit in memory"));
        Ok(array.map_err(too_large)?.cast_into()?)
    };
    if len < WORTH_ALIGNING {
        return Ok(allocate(&shape)?);
    }
    let memory = allocate(PyInt::new(py, len.saturating_add(CACHE_LINE)).as_any())?;
    let skip = memory.data().align_offset(CACHE_LINE) as isize;
    let aligned = memory.get_item(PySlice::new(py, skip, skip + len as isize, 1))?;
    Ok(aligned.call_method1("reshape", (&shape,))?.cast_into().map_err(PyErr::from)?)
}

/// Where one result goes: a new array, or the caller's `out`.
pub struct Target<'py> {
    block: Block<'py>,
    /// The caller's array, if it is not one block of memory and so gets a copy.
    strided: Option<Bound<'py, PyAny>>,
}

enum Block<'py> {
    Floats(PyReadwriteArrayDyn<'py, f32>),
    Doubles(PyReadwriteArrayDyn<'py, f64>),
    Integers(PyReadwriteArrayDyn<'py, u32>),
}

impl<'py> Target<'py> {
    pub fn floats(
        py: Python<'py>,
        shape: &[usize],
        out: Option<Bound<'py, PyAny>>,
    ) -> Result<Self> {
        Self::new(py, shape, out, Block::Floats)
    }

    pub fn doubles(py: Python<'py>, shape: &[usize]) -> Result<Self> {
        Self::new(py, shape, None, Block::Doubles)
    }

    pub fn integers(
        py: Python<'py>,
        shape: &[usize],
        out: Option<Bound<'py, PyAny>>,
    ) -> Result<Self> {
        Self::new(py, shape, out, Block::Integers)
    }

    fn new<T: Element>(
        py: Python<'py>,
        shape: &[usize],
        out: Option<Bound<'py, PyAny>>,
        block: fn(PyReadwriteArrayDyn<'py, T>) -> Block<'py>,
    ) -> Result<Self> {
        let (array, strided) = match out.map(|out| checked::<T>(out, shape)).transpose()? {
            Some(out) if out.is_c_contiguous() && out.is_aligned() => (out, None),
            Some(out) if !out.getattr("flags")?.getattr("writeable")?.is_truthy()? => {
                return Err(Error::value("out", "is read-only"));
            }
            out => (empty(py, shape)?, out.map(Bound::into_any)),
        };
        let array = array.try_readwrite().map_err(|error| match error {
            numpy::BorrowError::NotWriteable => Error::value("out", "is read-only"),
            _ => {
                Error::value("out", "shares memory with another array that is being read or filled")
            }
        })?;
        Ok(Self { block: block(array), strided })
    }

    pub fn buffer(&mut self) -> Buffer<'_> {
        let contiguous = "only contiguous arrays are borrowed";
        match &mut self.block {
            Block::Floats(array) => Buffer::Floats(array.as_slice_mut().expect(contiguous)),
            Block::Doubles(array) => Buffer::Doubles(array.as_slice_mut().expect(contiguous)),
            Block::Integers(array) => Buffer::Integers(array.as_slice_mut().expect(contiguous)),
        }
    }

    /// The array to return, once the buffer is full.
    pub fn finish(self) -> Result<Bound<'py, PyAny>> {
        let filled = match &self.block {
            Block::Floats(array) => array.as_any().clone(),
            Block::Doubles(array) => array.as_any().clone(),
            Block::Integers(array) => array.as_any().clone(),
        };
        let Some(out) = self.strided else { return Ok(filled) };
        out.set_item(out.py().Ellipsis(), filled)?;
        Ok(out)
    }
}

fn checked<'py, T: Element>(
    out: Bound<'py, PyAny>,
    shape: &[usize],
) -> Result<Bound<'py, PyArrayDyn<T>>> {
    let py = out.py();
    let Ok(array) = out.cast::<PyArrayDyn<T>>() else {
        let expected = format!("a NumPy array of {}", T::get_dtype(py));
        let given = out.cast::<PyUntypedArray>().map_or(out.clone(), |out| out.dtype().into_any());
        return Err(Error::wrong_type("out", &expected, &given));
    };
    if array.shape() != shape {
        let (wanted, given) = (PyTuple::new(py, shape)?, PyTuple::new(py, array.shape())?);
        return Err(Error::value("out", format!("must have the shape {wanted}, not {given}")));
    }
    Ok(array.clone())
}
