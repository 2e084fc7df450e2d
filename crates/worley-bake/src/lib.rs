//! Bakes Worley noise and recipes into images, volumes and materials.
