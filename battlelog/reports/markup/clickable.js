// Shows HTML from macros.html, and reports a click on anything in it that names an event.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector("div");
  holder.innerHTML = data;
  holder.onclick = (click) => {
    const target = click.target.closest("[data-event]");
    if (target) setTriggerValue("event", Number(target.dataset.event));
  };
}
