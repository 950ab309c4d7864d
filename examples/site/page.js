// Follows what the frame says, and keeps the list of results current.

const frame = document.querySelector("iframe");
const status = document.querySelector("#status");

addEventListener("message", ({ origin, data }) => {
  if (!frame || origin !== new URL(frame.src).origin) return;
  if (data.type === "basepyramid.height") frame.style.height = `${data.height}px`;
  if (data.type === "basepyramid.race_started") {
    status.textContent = "Good luck!";
    frame.scrollIntoView();
  }
  if (data.type === "basepyramid.race_ended") status.textContent = "Thanks for playing.";
});

function row({ name, left, ms }) {
  const item = document.createElement("li");
  const score = left ? `had ${left} left` : `cleared it in ${Math.round(ms / 1000)} s`;
  item.textContent = `${name} ${score}`;
  return item;
}

async function showResults() {
  try {
    const results = await (await fetch("/results")).json();
    const rows = results.length ? results.map(row) : ["Nobody has played yet."];
    document.querySelector("#results").replaceChildren(...rows);
  } finally {
    setTimeout(showResults, 1500);
  }
}

showResults();
