// Prints each error that the Khronos validator finds in the given files, and fails if there is one.

const fs = require("fs");
const validator = require("gltf-validator");

async function main() {
    for (const file of process.argv.slice(2)) {
        const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
        for (const issue of report.issues.messages.filter((message) => message.severity === 0)) {
            console.log(`${file}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
            process.exitCode = 1;
        }
    }
}

main();
