# yaml-language-server: $schema=../../schemas/loop.schema.json
#
# Finds the square root of 2 by improving a guess until a gate accepts it. No model is called, and nothing is
# written outside the trail:
#
#   harvest loop run commands-only.yaml

mode: sequential

goal:
  statement: Find the square root of 2 to three decimal places.
  acceptance:
    command: grep -qx 'The square root of 2 is 1.414'
  max_iterations: 8

limits:
  timeout: 2m

phases:
  # One step of Newton's method. $LOOP_PREVIOUS is a file with this phase's last output, empty at first.
  - id: guess
    command: |
      node -e '
        const guess = Number(fs.readFileSync(0, "utf8")) || 1;
        console.log(String((guess + 2 / guess) / 2));
      ' < "$LOOP_PREVIOUS"

  # What a phase needs arrives on stdin, and so does the output that a gate judges.
  - id: square
    needs: [guess]
    command: node -p 'String(Number(fs.readFileSync(0, "utf8")) ** 2)'
    gate:
      command: |
        node -e '
          const error = Math.abs(Number(fs.readFileSync(0, "utf8")) - 2);
          console.log("off by " + error);
          process.exitCode = error < 1e-4 ? 0 : 1;
        '

  - id: report
    needs: [guess]
    command: node -p '"The square root of 2 is " + Number(fs.readFileSync(0, "utf8")).toFixed(3)'

loops:
  - from: square
    back_to: guess
    trigger: failure
    max_iterations: 6
