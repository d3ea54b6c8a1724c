import 'core-js/modules/es.promise.with-resolvers.js'
import 'core-js/modules/es.promise.try.js'
import 'core-js/modules/esnext.promise.all-keyed.js'
import 'core-js/modules/esnext.promise.all-settled-keyed.js'
