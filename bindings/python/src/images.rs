//! Arrays and picture files as the values of image parameters.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use numpy::{Element, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use worley_bake::{MAX_IMAGE_BYTES, decode_image};
use worley_recipe::Image;

use crate::error::{Error, Result};
use crate::signals::{self, Length};

/// `value` as the image `name`. The Python side has made any array contiguous, with three axes.
pub fn image(name: &str, value: &Bound<PyAny>, data: bool) -> Result<Image> {
    let py = value.py();
    let owned_name = name.to_owned();
    let refuse = move |error: worley_bake::Error| Error::value(&owned_name, error);
    if let Ok(array) = value.extract::<PyReadonlyArray3<f32>>() {
        from_array(name, &array, Image::new)
    } else if let Ok(array) = value.extract::<PyReadonlyArray3<u8>>() {
        from_array(name, &array, |w, h, channels, bytes| {
            Image::from_u8(w, h, channels, bytes, data)
        })
    } else if let Ok(array) = value.extract::<PyReadonlyArray3<u16>>() {
        from_array(name, &array, |w, h, channels, wide| Image::from_u16(w, h, channels, wide, data))
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        let bytes = PyBackedBytes::from(bytes.clone());
        signals::interruptibly(py, Length::Long, move |_| {
            decode_image(&bytes, data).map_err(refuse)
        })
    } else if let Ok(path) = value.extract::<PathBuf>() {
        signals::interruptibly(py, Length::Long, move |_| {
            decode_image(&read(&path)?, data).map_err(refuse)
        })
    } else {
        let expected = "a NumPy array of 2 or 3 axes, or the path or bytes of a PNG, JPEG or EXR";
        Err(Error::wrong_type(name, expected, value))
    }
}

fn from_array<T: Element>(
    name: &str,
    array: &PyReadonlyArray3<T>,
    make: impl FnOnce(usize, usize, usize, &[T]) -> std::result::Result<Image, worley_recipe::Error>,
) -> Result<Image> {
    let &[height, width, channels] = array.shape() else { unreachable!("it has three axes") };
    let numbers = array.as_slice().map_err(|error| Error::value(name, error))?;
    make(width, height, channels, numbers).map_err(|error| Error::value(name, error))
}

/// No more of the file than any image within the limits needs.
fn read(path: &Path) -> PyResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome =
        File::open(path).and_then(|file| file.take(MAX_IMAGE_BYTES).read_to_end(&mut bytes));
    // Given a number, Python picks the subclass, such as `FileNotFoundError`.
    let describe = |error: std::io::Error| {
        PyOSError::new_err((
            error.raw_os_error(),
            error.kind().to_string(),
            path.as_os_str().to_owned(),
        ))
    };
    outcome.map(|_| bytes).map_err(describe)
}
