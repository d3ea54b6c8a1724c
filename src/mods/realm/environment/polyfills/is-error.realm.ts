import 'core-js/modules/es.error.is-error.js'
