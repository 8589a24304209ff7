#!/usr/bin/env node
import { main } from "../command/index.js";

process.exitCode = await main(process.argv.slice(2));
