// MLflow shows the page in a sandbox, where following a link to a section is refused.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  });
}

for (const box of document.querySelectorAll("figure > .scrolls")) {
  const watcher = new ResizeObserver(() =>
    box.parentNode.classList.toggle("is-cut", box.scrollWidth > box.clientWidth + 1),
  );
  watcher.observe(box);
  watcher.observe(box.firstElementChild);
  box.querySelector("img")?.addEventListener("click", ({ target }) => {
    target.classList.toggle("whole", box.scrollWidth > box.clientWidth + 1);
  });
}
