/** What all kinds of resource share: naming, markers, external resources, and their life. */
package dev.orrery.plugins.openstack.resource;
