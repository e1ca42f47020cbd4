# Your company, as Clara knows it. Replace the examples, then run `clara import` on this file.
# Import it again after any change. docs/company.md describes every key.

company: Example Property Group     # The name identifies the company: settle it before the first import.
timezone: America/Denver
office_hours:
  mon-fri: 09:00-17:00
  sat: 10:00-14:00
# holidays: [2027-07-05, 2027-11-25]

# The number and the address at which people write to Clara.
# sms_number: (303) 555-0150
# email: leasing@example.com

# Clara asks this person when no role fits, or when nobody in a role is in.
default_person: Alex Example

# Roles are leasing_agent, property_manager and company_admin. Within a role, people are asked in this order.
team:
  - name: Alex Example
    role: leasing_agent
    email: alex@example.com
    mobile: (303) 555-0101
    # work_phone: (303) 555-0100    # Where calls ring.
    # prefers: sms                  # Clara emails unless you say so.
    # days_off: [sun, mon]
  - name: Sam Example
    role: property_manager
    email: sam@example.com
    admin: true                     # May edit the Team page.

# Send a kind of task to another role than the usual one.
# routing:
#   renewal: leasing_agent

settings:
  # HOLD
  # deadline_hours: 4               # Office hours before the owner of a question is reminded.
  # tour_minutes: 30

properties:
  - name: Example Court
    address: 100 Example Street, Denver, CO
    office_phone: (303) 555-0199
    # Each line is said to customers as it is written, so it must make sense alone.
    # knowledge:
    #   - The application fee is $45 per adult.
    #   - Cats and dogs are welcome, up to two per home.
    # Units and customers can come from AppFolio's reports instead: see docs/importing.md.
    # units:
    #   - {name: 2B, bedrooms: 1, bathrooms: 1, rent: 1395, available: 2027-03-15}
    # customers:
    #   - {name: Dana Example, role: resident, mobile: (720) 555-0141, unit: 3C, rent: 1450}
