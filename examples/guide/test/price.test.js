import assert from "node:assert/strict";
import { test } from "node:test";
import { formatPrice } from "../price.js";

test("a price has two decimals", () => assert.equal(formatPrice(1250), "$12.50"));
test("a refund is marked", () => assert.equal(formatPrice(-1250), "-$12.50"));
