struct Shape {
    virtual int corners() const { return 4; }
};
