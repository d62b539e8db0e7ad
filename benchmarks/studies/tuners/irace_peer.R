# Rscript irace_peer.R FOLDER BUDGET SEED PROBLEM...
# irace with its default settings. It asks for each run on stdout, and reads the cost from stdin.
suppressMessages(library(irace))
arguments <- commandArgs(trailingOnly = TRUE)
answers <- file("stdin", open = "r")

say <- function(words, configuration) {
  values <- configuration[!startsWith(names(configuration), ".")]
  cat(words, paste0(names(values), "=", vapply(values, as.character, "")), "\n")
  flush(stdout())
}

ask_for_run <- function(experiment, scenario) {
  say(c("run", experiment$instance, experiment$seed), experiment$configuration)
  list(cost = as.numeric(readLines(answers, n = 1)))
}

scenario <- defaultScenario(list(
  parameters = readParameters(file.path(arguments[1], "parameters.txt")),
  configurationsFile = file.path(arguments[1], "initial.txt"),
  maxExperiments = as.integer(arguments[2]),
  seed = as.integer(arguments[3]),
  instances = arguments[-(1:3)],
  targetRunner = ask_for_run,
  logFile = "",
  quiet = TRUE
))
elites <- tryCatch(irace(scenario), error = function(problem) {
  if (!grepl("budget", conditionMessage(problem), ignore.case = TRUE)) stop(problem)
  message(conditionMessage(problem))
  NULL
})
if (!is.null(elites)) say(c("best", arguments[2], "-"), elites[1, ])
