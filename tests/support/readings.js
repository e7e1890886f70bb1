import assert from "node:assert/strict";

/** Asserts the same shape and words, and numbers within 0.001 (relative, above 1). */
export function assertAlike(actual, expected, path = "reading") {
  if (typeof expected === "number" && typeof actual === "number") {
    const tolerance = 0.001 * Math.max(1, Math.abs(expected));
    assert.ok(Math.abs(actual - expected) <= tolerance, `${path}: ${actual} is not ${expected}`);
  } else if (expected && actual && typeof expected === "object") {
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), `keys of ${path}`);
    for (const key in expected) assertAlike(actual[key], expected[key], `${path}.${key}`);
  } else {
    assert.equal(actual, expected, `${path}: ${actual} is not ${expected}`);
  }
}
