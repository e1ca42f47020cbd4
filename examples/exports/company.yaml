# An invented company for the sample files in this folder.
company: Alder Street Homes
timezone: America/Chicago
office_hours: {mon-fri: "09:00-17:00"}
default_person: Nora Lindqvist
settings: {hold: staff_answers}

team:
  - {name: Nora Lindqvist, role: property_manager, email: nora@alder.example, mobile: (512) 555-0110, admin: true}

properties:
  - name: Alder Flats
    address: 12 Alder Street, Austin, TX
    office_phone: (512) 555-0100
  - name: Mill House
    address: 88 Mill Road, Austin, TX
