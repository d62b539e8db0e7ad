// MLflow shows the page in a sandbox, where following a link to a section is refused.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  });
}

// What does not fit says so.
for (const box of document.querySelectorAll("figure > .scrolls")) {
  const [marks, image] = [box.parentNode.classList, box.querySelector("img")];
  const watcher = new ResizeObserver(() => {
    marks.toggle("is-cut", box.scrollWidth > box.clientWidth + 1);
    marks.toggle("is-long", box.scrollHeight > box.clientHeight + 1);
    marks.toggle("is-small", Boolean(image) && image.clientWidth < 0.9 * image.getAttribute("width"));
  });
  watcher.observe(box);
  watcher.observe(box.firstElementChild);
  image?.addEventListener("click", ({ offsetX }) => {
    const tapped = offsetX / image.clientWidth;
    image.classList.toggle("enlarged", marks.contains("is-small"));
    box.scrollLeft = tapped * image.clientWidth - box.clientWidth / 2;
  });
}
