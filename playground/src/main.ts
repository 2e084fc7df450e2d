// The page and its workers run this one script, so that the file holds the engine only once.

if (typeof document === "undefined") {
  void import("./worker/jobs.js").then((jobs) => jobs.serve());
} else {
  void import("./ui/app.js").then((app) => app.start());
}
