// Runs a notebook when it is opened and when its kernel restarts, if its code is exactly the kit's own.
(() => {
  const kit = JSON.parse(document.getElementById("jupyter-config-data").textContent).kitCode ?? {};
  const styles = new URL("front.css", document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: styles }));
  const source = (cell) => cell.model.sharedModel.getSource();
  const codeCells = (panel) => panel.content.widgets.filter((cell) => cell.model.type === "code" && source(cell).trim());
  const written = (panel) => JSON.stringify(panel.content.widgets.map(source));

  function follow(panel, actions) {
    const session = panel.sessionContext;
    const opened = written(panel);
    let due = true;
    let crashes = 0;
    const sleep = () => {
      due = true;
      panel.removeClass("bb-awake");
    };
    const wake = async () => {
      due = false;
      const cells = codeCells(panel);
      const code = kit[panel.context.path];
      const ours = code && JSON.stringify(cells.map(source)) === JSON.stringify(code.cells);
      if (!ours) return;
      await actions.runCells(panel.content, cells.slice(0, code.wake), session);
      if (panel.isDisposed) return;
      panel.addClass("bb-awake");
      // If only outputs have changed, closing it need not ask about saving.
      if (written(panel) === opened) panel.model.dirty = false;
    };
    // Whoever runs it by hand, as with Restart and Run All, does not need it run twice.
    actions.executionScheduled.connect((_, { notebook }) => void (due &&= notebook !== panel.content), panel);
    session.kernelChanged.connect(sleep);
    session.statusChanged.connect((_, status) => {
      // Code that kills its kernel must not be run for ever.
      if (status === "restarting" || (status === "autorestarting" && ++crashes < 3)) sleep();
    });
    // A notebook in a background tab waits until it is looked at.
    const timer = setInterval(() => due && panel.isVisible && session.session?.kernel?.status === "idle" && wake(), 100);
    panel.disposed.connect(() => clearInterval(timer));
  }

  // JupyterLab loads an extension as a container that is handed its modules, and is then asked for a plugin.
  let modules;
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.battlebook = {
    init: (shared) => void (modules = shared),
    async get() {
      const { INotebookTracker, NotebookActions } = (await Object.values(modules["@jupyterlab/notebook"])[0].get())();
      const activate = (app, notebooks) => {
        notebooks.widgetAdded.connect((_, panel) => {
          panel.toggleClass("bb-start", panel.context.path === "notebooks/start.ipynb");
          panel.context.ready.then(() => follow(panel, NotebookActions));
        });
      };
      return () => ({ id: "battlebook:wake", autoStart: true, requires: [INotebookTracker], activate });
    },
  };
})();
