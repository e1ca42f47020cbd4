"""Every table. Each row belongs to a company, except those about the installation itself."""

from clara.store.tables.company import Company, Member, Property, Unit
from clara.store.tables.customers import Customer, OptOut, Tour, TourBlock
from clara.store.tables.installation import Alert, Bookmark, ModelUse, SignIn
from clara.store.tables.matters import MatterEvent, MatterRow, Policy
from clara.store.tables.messages import Inbound, Outbound, Pending, Step

__all__ = [
    "Alert",
    "Bookmark",
    "Company",
    "Customer",
    "Inbound",
    "MatterEvent",
    "MatterRow",
    "Member",
    "ModelUse",
    "OptOut",
    "Outbound",
    "Pending",
    "Policy",
    "Property",
    "SignIn",
    "Step",
    "Tour",
    "TourBlock",
    "Unit",
]
